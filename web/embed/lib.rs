//! Internal to Pincer.

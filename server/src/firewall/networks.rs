//! A set of addresses, as the operator writes it.

use std::net::IpAddr;
use std::str::FromStr;

use ipnet::IpNet;

const LOOPBACK: &str = "127.0.0.0/8, ::1";
const PRIVATE: &str = "10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16, fc00::/7";
const ANY: &str = "0.0.0.0/0, ::/0";

/// Addresses, ranges and the names of well-known sets, with commas between.
#[derive(Clone, Debug, Default)]
pub(super) struct Networks {
    /// Those of `loopback` and `private`, which stand for whoever is near.
    near: Vec<IpNet>,
    others: Vec<IpNet>,
}

impl Networks {
    pub(super) fn contains(&self, address: IpAddr) -> bool {
        self.names(address) || self.near.iter().any(|network| network.contains(&address))
    }

    /// Whether it has the address for another reason than that it is near.
    pub(super) fn names(&self, address: IpAddr) -> bool {
        self.others.iter().any(|network| network.contains(&address))
    }

    pub(super) fn is_everything(&self) -> bool {
        let has_all = |is_v4| {
            self.others.iter().any(|each| each.prefix_len() == 0 && each.addr().is_ipv4() == is_v4)
        };
        has_all(true) && has_all(false)
    }
}

impl FromStr for Networks {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let Self { mut near, mut others } = Self::default();
        for item in list.split(',').map(str::trim) {
            match item {
                "" | "none" => {}
                "loopback" => near.extend(LOOPBACK.parse::<Self>()?.others),
                "private" => near.extend(format!("{LOOPBACK}, {PRIVATE}").parse::<Self>()?.others),
                "any" => others.extend(ANY.parse::<Self>()?.others),
                _ => others.push(parse_network(item).ok_or_else(|| {
                    format!(
                        "{item:?} is not an address, a range such as 10.0.0.0/8, or one of \
                         loopback, private, any and none"
                    )
                })?),
            }
        }
        Ok(Self { near, others })
    }
}

fn parse_network(text: &str) -> Option<IpNet> {
    let single = || text.parse().ok().map(|address: IpAddr| address.to_canonical().into());
    text.parse().ok().or_else(single)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_ranges_and_addresses_mix() {
        let has = |list: &str, address: &str| {
            list.parse::<Networks>().unwrap().contains(address.parse().unwrap())
        };
        assert!(has("private", "::1") && has("private", "172.31.0.1"));
        assert!(!has("private", "172.32.0.1") && !has("loopback", "10.0.0.1"));
        assert!(has("loopback, 192.0.2.7", "192.0.2.7") && !has("192.0.2.7", "192.0.2.8"));
        assert!(has("2001:db8::/32", "2001:db8::9") && has("any", "2001:db8::9"));
        assert!(!has("none", "127.0.0.1"));
        assert!("10.0.0.0/33".parse::<Networks>().unwrap_err().contains("10.0.0.0/33"));
    }
}

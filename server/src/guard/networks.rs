//! A set of addresses, as the operator writes it.

use std::net::IpAddr;
use std::str::FromStr;

use ipnet::IpNet;

const LOOPBACK: &str = "127.0.0.0/8, ::1";
const PRIVATE: &str = "loopback, 10.0.0.0/8, 172.16.0.0/12, 192.168.0.0/16, fc00::/7";
const ANY: &str = "0.0.0.0/0, ::/0";

/// Addresses, ranges and the names of well-known sets, with commas between.
#[derive(Clone, Debug)]
pub(super) struct Networks(Vec<IpNet>);

impl Networks {
    pub(super) fn contains(&self, address: IpAddr) -> bool {
        self.0.iter().any(|network| network.contains(&address))
    }

    pub(super) fn is_everything(&self) -> bool {
        let has_all = |is_v4| {
            self.0.iter().any(|each| each.prefix_len() == 0 && each.addr().is_ipv4() == is_v4)
        };
        has_all(true) && has_all(false)
    }
}

impl FromStr for Networks {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let mut networks = Vec::new();
        for item in list.split(',').map(str::trim) {
            match item {
                "" | "none" => {}
                "loopback" => networks.extend(LOOPBACK.parse::<Self>()?.0),
                "private" => networks.extend(PRIVATE.parse::<Self>()?.0),
                "any" => networks.extend(ANY.parse::<Self>()?.0),
                _ => networks.push(parse_network(item).ok_or_else(|| {
                    format!(
                        "{item:?} is not an address, a range such as 10.0.0.0/8, or one of \
                         loopback, private, any and none"
                    )
                })?),
            }
        }
        Ok(Self(networks))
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

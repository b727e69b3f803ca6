//! Which of the devices that the drivers offer can count, and which of those `gpu` takes.

use super::DeviceInfo;
use super::opencl::Device;

/// What a driver said of a device.
pub struct Offer<D> {
    pub handle: D,
    /// It has no number yet.
    pub info: DeviceInfo,
    pub is_available: bool,
    pub has_compiler: bool,
}

/// The devices that can count.
pub struct Survey<D = Device> {
    pub has_loader: bool,
    pub devices: Vec<(DeviceInfo, D)>,
    /// Why each other platform or device was skipped.
    pub skipped: Vec<String>,
}

/// Platforms that serve many makers' cards, most often more slowly than the maker's own.
const GENERAL_PLATFORMS: [&str; 4] =
    ["rusticl", "Clover", "Portable Computing Language", "OpenCLOn12"];

impl<D> Survey<D> {
    /// Takes each offer, or the query that failed. Without a loader there is no list.
    pub fn new(offers: Option<Vec<Result<Offer<D>, String>>>) -> Self {
        let mut survey =
            Self { has_loader: offers.is_some(), devices: Vec::new(), skipped: Vec::new() };
        for offer in offers.into_iter().flatten() {
            match offer {
                Ok(Offer { handle, info, is_available: true, has_compiler: true }) => survey
                    .devices
                    .push((DeviceInfo { number: survey.devices.len(), ..info }, handle)),
                Ok(Offer { info, is_available, .. }) => {
                    let lack = if is_available { "has no compiler" } else { "is not available" };
                    survey.skipped.push(format!("{} on {} {lack}", info.name, info.platform));
                }
                Err(failure) => survey.skipped.push(failure),
            }
        }
        survey
    }

    pub fn infos(&self) -> Vec<DeviceInfo> {
        self.devices.iter().map(|(info, _)| info.clone()).collect()
    }

    /// The GPUs to count on, and those that are left out. Two platforms may offer one card, and need
    /// not tell which it is. So each maker's cards come from one platform: the one that has the most.
    pub fn gpus(&self) -> (Vec<DeviceInfo>, Vec<DeviceInfo>) {
        let all = Vec::from_iter(self.infos().into_iter().filter(|info| info.is_gpu));
        let is_taken = |own: &DeviceInfo| {
            let cards = || all.iter().filter(|info| info.vendor == own.vendor);
            let merit = |info: &&DeviceInfo| {
                let offered = cards().filter(|other| other.platform == info.platform).count();
                (offered, !GENERAL_PLATFORMS.contains(&info.platform.as_str()))
            };
            cards().rev().max_by_key(merit).is_some_and(|best| best.platform == own.platform)
        };
        all.iter().cloned().partition(is_taken)
    }

    /// Why there is no device, or no GPU, and the mend.
    pub fn why_none(&self) -> String {
        if !self.has_loader {
            "the OpenCL loader is missing: install it, such as ocl-icd-libopencl1, and your GPU's OpenCL driver".into()
        } else if self.skipped.is_empty() {
            "the OpenCL loader finds no driver for a GPU: install one, such as nvidia-opencl-icd, rocm-opencl-icd \
             or intel-opencl-icd, and see that /etc/OpenCL/vendors names it".into()
        } else {
            format!("{}: mend or reinstall that driver", self.skipped.join("; "))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offer(platform: &str, vendor: u32) -> Offer<()> {
        let (name, platform, driver) = (format!("card {vendor}"), platform.into(), String::new());
        let info = DeviceInfo {
            number: 0,
            name,
            platform,
            driver,
            memory_bytes: 0,
            is_gpu: vendor > 0,
            vendor,
        };
        Offer { handle: (), info, is_available: true, has_compiler: true }
    }

    #[test]
    fn a_device_that_fails_or_cannot_count_is_skipped_with_its_reason() {
        let survey = Survey::new(Some(vec![
            Err("platform 0 fails".into()),
            Ok(Offer { is_available: false, ..offer("A", 1) }),
            Ok(Offer { has_compiler: false, ..offer("A", 2) }),
            Ok(offer("B", 3)),
        ]));
        assert_eq!(survey.infos(), [offer("B", 3).info]);
        assert_eq!(
            survey.skipped,
            ["platform 0 fails", "card 1 on A is not available", "card 2 on A has no compiler"]
        );
    }

    #[test]
    fn each_card_is_taken_once_and_twins_both() {
        let offers = [
            ("rusticl", 1),
            ("rusticl", 1),
            ("own", 1),
            ("own", 1),
            ("rusticl", 2),
            ("own", 0),
            ("copy", 1),
        ];
        let survey =
            Survey::new(Some(offers.map(|(platform, vendor)| Ok(offer(platform, vendor))).into()));
        let numbers =
            |all: Vec<DeviceInfo>| Vec::from_iter(all.into_iter().map(|info| info.number));
        let (taken, left_out) = survey.gpus();
        assert_eq!([taken, left_out].map(numbers), [[2, 3, 4], [0, 1, 6]]);
    }

    #[test]
    fn a_missing_loader_and_a_missing_driver_have_their_own_mends() {
        assert!(Survey::<()>::new(None).why_none().contains("ocl-icd-libopencl1"));
        assert!(Survey::<()>::new(Some(Vec::new())).why_none().contains("nvidia-opencl-icd"));
    }
}

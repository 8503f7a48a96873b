//! The `--device` flag. One device serves the whole process, and is opened when a net needs it.

use std::sync::OnceLock;

use flipside_net::{Device, DeviceError, DeviceName};

static CHOSEN: OnceLock<DeviceName> = OnceLock::new();
static OPENED: OnceLock<Result<Device, DeviceError>> = OnceLock::new();

pub(crate) fn choose(name: DeviceName) -> Result<(), DeviceError> {
    CHOSEN.get_or_init(|| name).check_built_in()
}

pub(crate) fn name() -> DeviceName {
    CHOSEN.get().copied().unwrap_or_default()
}

/// The first call says which GPU it took.
pub(crate) fn open() -> Result<Device, DeviceError> {
    let open = || {
        let device = Device::open(name())?.on_failure(give_up);
        if name() != DeviceName::Cpu {
            note!("Device: {device}");
        }
        Ok(device)
    };
    OPENED.get_or_init(open).clone()
}

/// The device that was opened, or else the CPU.
pub(crate) fn current() -> Device {
    OPENED.get().and_then(|opened| opened.clone().ok()).unwrap_or_default()
}

/// Nothing that follows would mean anything, and every file is written atomically.
fn give_up(failure: &DeviceError) {
    note!("error: {failure}");
    std::process::exit(1);
}

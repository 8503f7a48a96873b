//! Where burn computes: the CPU, or a GPU if a Cargo feature has built its back end in.

use std::fmt;
use std::str::FromStr;

use burn::tensor::{Tensor, TensorData};

/// A device as people write it: `cpu`, `wgpu`, `wgpu:N`, `cuda` or `cuda:N`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeviceName {
    /// The processor.
    #[default]
    Cpu,
    /// A discrete GPU by its number through Vulkan, Metal or DirectX 12, or else the best adapter.
    Wgpu(Option<u8>),
    /// An NVIDIA GPU by its number.
    Cuda(u8),
}

impl FromStr for DeviceName {
    type Err = DeviceError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (kind, number) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b)));
        match (&*kind.to_lowercase(), number.map(str::parse).transpose()) {
            ("cpu", Ok(None)) => Ok(Self::Cpu),
            ("wgpu", Ok(number)) => Ok(Self::Wgpu(number)),
            ("cuda", Ok(number)) => Ok(Self::Cuda(number.unwrap_or(0))),
            _ => Err(DeviceError::Unknown(text.to_owned())),
        }
    }
}

impl fmt::Display for DeviceName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cpu => f.write_str("cpu"),
            Self::Wgpu(None) => f.write_str("wgpu"),
            Self::Wgpu(Some(number)) => write!(f, "wgpu:{number}"),
            Self::Cuda(number) => write!(f, "cuda:{number}"),
        }
    }
}

impl DeviceName {
    /// Checks that this build has the device's back end, without looking for the device.
    ///
    /// # Errors
    /// If the Cargo feature was left out.
    pub fn check_built_in(self) -> Result<(), DeviceError> {
        match self {
            Self::Wgpu(_) if !cfg!(feature = "wgpu") => Err(DeviceError::NotBuiltIn("wgpu")),
            Self::Cuda(_) if !cfg!(feature = "cuda") => Err(DeviceError::NotBuiltIn("cuda")),
            _ => Ok(()),
        }
    }
}

/// Why a device cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DeviceError {
    /// No device is spelt like this.
    #[error("{0:?} is no device: write cpu, wgpu, wgpu:N, cuda or cuda:N")]
    Unknown(String),
    /// The build lacks this Cargo feature.
    #[error(
        "this build has no {0} back end. Build one with `cargo install --locked --path . \
         --features {0}`, or use the device cpu"
    )]
    NotBuiltIn(&'static str),
    /// The machine lacks the device or its driver, as this says.
    #[error("the device {0} is absent: {1}. Install its driver, or use the device cpu")]
    Absent(DeviceName, String),
}

/// A device that is ready for use. The default is the CPU.
#[derive(Clone, Debug)]
pub struct Device {
    name: DeviceName,
    burn: burn::tensor::Device,
}

impl Default for Device {
    fn default() -> Self {
        Self { name: DeviceName::Cpu, burn: burn::tensor::Device::flex() }
    }
}

impl Device {
    /// Finds and starts a device. Open each one once, and clone it to share it.
    ///
    /// # Errors
    /// If the build or the machine lacks it.
    pub fn open(name: DeviceName) -> Result<Self, DeviceError> {
        name.check_built_in()?;
        let opened = match name {
            #[cfg(feature = "wgpu")]
            DeviceName::Wgpu(number) => open_wgpu(number),
            #[cfg(feature = "cuda")]
            DeviceName::Cuda(number) => open_cuda(number),
            _ => Ok(burn::tensor::Device::flex()),
        };
        Ok(Self { name, burn: opened.map_err(|reason| DeviceError::Absent(name, reason))? })
    }

    /// What it was opened as.
    pub fn name(&self) -> DeviceName {
        self.name
    }

    pub(crate) fn matrix(&self, numbers: Vec<f32>, columns: usize) -> Tensor<2> {
        let shape = [numbers.len() / columns, columns];
        Tensor::from_data(TensorData::new(numbers, shape), &self.burn)
    }
}

impl fmt::Display for Device {
    /// Its name, and for a GPU what the driver calls it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[cfg(any(feature = "wgpu", feature = "cuda"))]
        if let Some(identity) = self.burn.identity() {
            return write!(f, "{} ({})", self.name, identity.name);
        }
        self.name.fmt(f)
    }
}

#[cfg(feature = "wgpu")]
fn open_wgpu(number: Option<u8>) -> Result<burn::tensor::Device, String> {
    use burn::tensor::{Device, DeviceKind};
    let kind = number.map_or(DeviceKind::DefaultDevice, |n| DeviceKind::DiscreteGpu(n.into()));
    Device::wgpu_options().device_kind(kind).init().map_err(|error| error.to_string())
}

#[cfg(feature = "cuda")]
fn open_cuda(number: u8) -> Result<burn::tensor::Device, String> {
    use burn::tensor::{Device, DeviceType};
    let found = Device::enumerate(DeviceType::Cuda);
    let absent = || format!("CUDA lists {} GPUs, numbered from 0", found.len());
    found.get(usize::from(number)).cloned().ok_or_else(absent)
}

/// A tensor's numbers, brought back from its device.
pub(crate) fn numbers<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor.into_data().try_into_vec().expect("every tensor holds 32-bit floats")
}

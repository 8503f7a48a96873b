//! Where burn computes: the CPU, or a GPU if a Cargo feature has built its back end in.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use burn::tensor::{Tensor, TensorData};

/// A device as people write it: `cpu`, `wgpu`, `wgpu:N`, `cuda` or `cuda:N`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    /// The device gave no result, as this says.
    #[error("the device {0} has failed: {1}")]
    Failed(DeviceName, String),
}

/// A device that is ready for use. The default is the CPU.
#[derive(Clone, Debug)]
pub struct Device {
    name: DeviceName,
    burn: burn::tensor::Device,
    failure: Arc<OnceLock<DeviceError>>,
    on_failure: fn(&DeviceError),
}

impl Default for Device {
    fn default() -> Self {
        let burn = burn::tensor::Device::flex();
        Self { name: DeviceName::Cpu, burn, failure: Arc::default(), on_failure: |_| {} }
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
        let burn = opened.map_err(|reason| DeviceError::Absent(name, reason))?;
        let device = Self { name, burn, ..Self::default() };
        // A driver may accept the device, and fail at its first kernel.
        device.numbers(device.matrix(vec![1.0], 1) * 2.0);
        device.check().map(|()| device)
    }

    /// The same device, which calls `report` when it first fails.
    #[must_use]
    pub fn on_failure(self, report: fn(&DeviceError)) -> Self {
        Self { on_failure: report, ..self }
    }

    /// Checks that it has given every result so far. An evaluator has no way to say that one is
    /// missing, and gives NaN in its place.
    ///
    /// # Errors
    /// With the first failure.
    pub fn check(&self) -> Result<(), DeviceError> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Whether it is the processor.
    pub fn is_cpu(&self) -> bool {
        self.name == DeviceName::Cpu
    }

    /// A tensor's numbers, brought back from the device.
    pub(crate) fn numbers(&self, tensor: Tensor<2>) -> Vec<f32> {
        let count = tensor.dims().iter().product();
        self.or_fail(tensor.try_into_vec_as().map_err(|error| error.to_string()), count)
    }

    fn or_fail(&self, read: Result<Vec<f32>, String>, count: usize) -> Vec<f32> {
        read.unwrap_or_else(|cause| {
            self.failure.get_or_init(|| {
                let failure = DeviceError::Failed(self.name, cause);
                (self.on_failure)(&failure);
                failure
            });
            vec![f32::NAN; count]
        })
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
    let device = found.get(usize::from(number)).cloned().ok_or_else(absent)?;
    check_cuda_toolkit(std::env::var_os("CUDA_PATH")).map(|()| device)
}

/// burn compiles its CUDA kernels while it runs, and panics if the toolkit's headers are missing.
#[cfg(any(feature = "cuda", test))]
fn check_cuda_toolkit(cuda_path: Option<std::ffi::OsString>) -> Result<(), String> {
    let usual = ["/usr/local/cuda", "/opt/cuda", "/usr"].map(Into::into);
    let folders = cuda_path.map_or(usual.into(), |path| vec![std::path::PathBuf::from(path)]);
    let has_headers = folders.iter().any(|folder| folder.join("include/cuda_runtime.h").exists());
    let advice = || format!("no CUDA toolkit is in {}; set CUDA_PATH", folders[0].display());
    has_headers.then_some(()).ok_or_else(advice)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_cuda_toolkit_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let check = || check_cuda_toolkit(Some(folder.path().into()));
        assert!(check().unwrap_err().contains("CUDA_PATH"));
        std::fs::create_dir(folder.path().join("include")).unwrap();
        std::fs::write(folder.path().join("include/cuda_runtime.h"), "").unwrap();
        assert_eq!(check(), Ok(()));
    }

    #[test]
    fn a_failed_read_is_remembered_by_every_clone() {
        let device = Device::default();
        let clone = device.clone();
        assert_eq!((device.or_fail(Ok(vec![1.0]), 1), clone.check()), (vec![1.0], Ok(())));
        let lost = device.or_fail(Err("out of memory".to_owned()), 3);
        assert!(lost.len() == 3 && lost.iter().all(|number| number.is_nan()));
        assert!(clone.check().unwrap_err().to_string().contains("cpu has failed: out of memory"));
    }
}

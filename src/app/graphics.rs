//! The choice of a graphics driver.

use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use eframe::WgpuConfiguration;
use eframe::egui_wgpu::WgpuSetup;
use eframe::wgpu::{Adapter, DeviceDescriptor, DeviceType, PowerPreference, Surface};

/// Takes the best driver that really starts, down to one in software. By itself wgpu gives up
/// after the first that it lists.
pub fn configuration() -> WgpuConfiguration {
    let mut configuration = WgpuConfiguration::default();
    if let WgpuSetup::CreateNew(setup) = &mut configuration.wgpu_setup {
        let (needs, power) = (setup.device_descriptor.clone(), setup.power_preference);
        let choose = move |adapters: &[Adapter], surface: Option<&Surface<'_>>| {
            let can_show = |it: &&Adapter| surface.is_none_or(|on| it.is_surface_supported(on));
            let mut adapters: Vec<_> = adapters.iter().filter(can_show).collect();
            adapters.sort_by_key(|adapter| rank(adapter.get_info().device_type, power));
            let working = adapters.iter().find(|adapter| starts(adapter, &needs(adapter)));
            let none = || format!("{} found, and none started", adapters.len());
            working.map(|&adapter| adapter.clone()).ok_or_else(none)
        };
        setup.native_adapter_selector = Some(Arc::new(choose));
    }
    configuration
}

fn rank(kind: DeviceType, power: PowerPreference) -> u8 {
    match kind {
        DeviceType::IntegratedGpu if power == PowerPreference::LowPower => 0,
        DeviceType::DiscreteGpu => 1,
        DeviceType::IntegratedGpu => 2,
        DeviceType::Other | DeviceType::VirtualGpu => 3,
        DeviceType::Cpu => 4,
    }
}

fn starts(adapter: &Adapter, needs: &DeviceDescriptor<'_>) -> bool {
    // Outside a browser the answer is ready at once.
    let answer = pin!(adapter.request_device(needs)).poll(&mut Context::from_waker(Waker::noop()));
    !matches!(answer, Poll::Ready(Err(_)))
}

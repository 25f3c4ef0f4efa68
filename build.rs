//! Gives the Windows program its icon and version details.

fn main() {
    println!("cargo::rerun-if-changed=assets/icon/ridgeline.ico");
    #[cfg(windows)]
    if std::env::var_os("CARGO_CFG_WINDOWS").is_some() {
        let mut resource = winresource::WindowsResource::new();
        resource.set_icon("assets/icon/ridgeline.ico").set("FileDescription", "Ridgeline");
        if let Err(error) = resource.compile() {
            println!("cargo::warning=the program will have no icon: {error}");
        }
    }
}

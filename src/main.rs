/// A call makes a few thousand small allocations, and with this takes a quarter less CPU.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    function_platform::run()
}

//! Writes the JavaScript side of the compiled module: `glue MODULE.wasm DIRECTORY`.
//!
//! This does the work of the `wasm-bindgen` command, in the version that `Cargo.lock` names, and is far quicker to build.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, directory] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: glue MODULE.wasm DIRECTORY".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("damier").typescript(true).omit_default_module_path(true);
    Ok(bindgen.web(true)?.generate(directory)?)
}

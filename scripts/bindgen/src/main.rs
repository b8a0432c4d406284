//! Usage: `bindgen INPUT.wasm OUTPUT_DIR [--strip]`. Stripping leaves out the functions' names.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (input, output, strip) = match arguments.as_slice() {
        [input, output] => (input, output, false),
        [input, output, flag] if flag == "--strip" => (input, output, true),
        _ => return Err("usage: bindgen INPUT.wasm OUTPUT_DIR [--strip]".into()),
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(input)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(strip)
        .remove_producers_section(strip)
        .generate(output)?;
    Ok(())
}

// The entry point for a bundler's development server. It has no JSX: only its extension matters.
//
// Vite 6 and 7 pre-bundle a dependency whose entry point ends in .js into another folder, and leave its WebAssembly
// module, worker and networks behind. With any other extension, they serve the package from where it is.

export * from "./index.js";

// What `build/bundle.rs` gives every module.

declare const bundle: {
  /** The function that holds all the modules. The script is a call of it with `assets`. */
  program: Function;
  /** Each HTML, CSS and SVG file by its path, and as `engine` the gzipped module in Base64. */
  assets: Record<string, string>;
};

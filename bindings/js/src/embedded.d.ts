/** deadeye.wasm in base 64. scripts/wasm.mk writes the file itself. */
declare const text: string;
export default text;

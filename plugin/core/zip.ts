// Loaded on first use. A dynamic import of fflate itself would bundle all of it.
export { Zip, ZipDeflate } from "fflate";

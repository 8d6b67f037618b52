// Prints the Khronos validator's report on a .glb file.
const { readFileSync } = require("node:fs");
const { argv } = require("node:process");
const { validateBytes } = require("gltf-validator");

validateBytes(new Uint8Array(readFileSync(argv[2]))).then((report) => console.log(JSON.stringify(report)));

// Every script in the repository is linted here, and type-checked by tsc.

import js from "@eslint/js";

export default [
  { ignores: [".venv", "dist", "out"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Text must stay text." })),
      ],
      "no-shadow": "error",
      "no-undef": "off", // tsc knows the browser's names and the games', from their declarations
      "no-var": "error",
      "no-warning-comments": ["error", { terms: ["@ts-nocheck", "@ts-ignore"], location: "anywhere" }],
      "prefer-const": "error",
    },
  },
];

import js from "@eslint/js";
import typescript from "typescript-eslint";

const asText = "Users' names and messages must stay text: use textContent.";

export default typescript.config(js.configs.recommended, typescript.configs.recommended, {
  rules: {
    eqeqeq: "error",
    "no-restricted-properties": [
      "error",
      ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: asText })),
    ],
  },
});

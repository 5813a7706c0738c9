import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["extension/dist", "extension/.tests", "**/node_modules"] },
  js.configs.recommended,
  {
    files: ["extension/**/*.{ts,tsx}"],
    ignores: ["**/*.test.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // Source is annotated throughout, also where TypeScript could infer the type.
      "@typescript-eslint/explicit-function-return-type": "error",
      "@typescript-eslint/no-unnecessary-type-annotations": "off",
    },
  },
  { files: ["**/*.test.ts"], extends: [typescript.configs.recommended] },
  // Scripts of test and example pages run in a browser, with its globals.
  { files: ["e2e/**/*.js", "examples/**/*.js"], rules: { "no-undef": "off" } },
);

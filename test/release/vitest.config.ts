import { defineConfig } from "vitest/config";

/** `npm run check:release`: checks that install large programs, and so are left out of `npm test`. */
export default defineConfig({
  test: { include: ["test/release/*.check.ts"], testTimeout: 900_000, hookTimeout: 900_000, maxWorkers: 1 },
});

export default {
  roots: ["<rootDir>/test"],
  testMatch: ["**/*.test.ts"],
  // These need a Redis server, and have their own command.
  testPathIgnorePatterns: ["<rootDir>/test/redis/"],
  extensionsToTreatAsEsm: [".ts"],
  moduleNameMapper: { "^(\\.{1,2}/.*)\\.js$": "$1" },
  transform: {
    "\\.ts$": ["@swc/jest", { jsc: { target: "es2022", experimental: { keepImportAttributes: true } } }],
  },
  testTimeout: 120_000,
};

import { resolve } from "node:path";
import { defineConfig } from "vitest/config";

/** These change nothing of their process but its environment, and so can share one, which loads the program once. */
const SHARING = [
  "test/{bench,change,documents,frameworks,history,languages,link,profile,query,unseen,workspace}/*.test.ts",
  "test/pipeline/{compaction,draft,extensions,fact-index,member-access,rows,test-only-files}.test.ts",
  "test/project/{config,decode,git,import-circles,mask,patterns,root,secrets}.test.ts",
  "test/scan/{encodings,manifests,read}.test.ts",
  "test/search/{keyword,report,term-table,terms,vectors}.test.ts",
];

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: "sharing", include: SHARING, isolate: false } },
      {
        extends: true,
        test: { name: "apart", include: ["test/**/*.test.ts"], exclude: ["test/fixtures/**", ...SHARING] },
      },
    ],
    setupFiles: ["test/support/set-up.ts"],
    // Nothing that the tests run may read or keep a file in the home folder.
    env: {
      XDG_CONFIG_HOME: resolve(".cache/config"),
      XDG_STATE_HOME: resolve(".cache/state"),
      XDG_CACHE_HOME: resolve(".cache/user"),
      BRAIN_TOKEN: "",
      // The tests start the built program hundreds of times.
      NODE_COMPILE_CACHE: resolve(".cache/compiled"),
    },
    maxWorkers: "100%",
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});

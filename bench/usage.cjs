// Loaded into every Node process of a measured command, to record what it used.
const { appendFileSync } = process.getBuiltinModule("node:fs");
const { BENCH_USAGE_FILE, BENCH_SAMPLING_MS } = process.env;

function record() {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  appendFileSync(BENCH_USAGE_FILE, `${process.pid} ${(userCPUTime + systemCPUTime) / 1e6} ${maxRSS / 1024}\n`);
}

if (process.getBuiltinModule("node:worker_threads").isMainThread) {
  process.on("exit", record);
  if (BENCH_SAMPLING_MS) setInterval(record, Number(BENCH_SAMPLING_MS)).unref();
}

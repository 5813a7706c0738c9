// How slow wllama would be on this machine, found without a model so that it can be said before a download.
import { threads } from "./wllama.ts";

/** A step reads about this many new tokens. */
const stepTokens: number = 500;
/** Bytes of weights that wllama applies in the time of one multiplication of the loop below. It is set so that the two cores of docs/models.md come out right. */
const bytesPerProduct: number = 2;

function productsPerSecond(): number {
  const values = new Float32Array(4096).fill(0.5);
  let fastest = Infinity;
  for (let round = 0; round < 20; round++) {
    const start = performance.now();
    let sum = 0;
    for (let repeat = 0; repeat < 256; repeat++) for (let i = 0; i < values.length; i++) sum += (values[i] ?? 0) * repeat;
    // The sum is used, so that the loop is not optimised away.
    if (sum > 0) fastest = Math.min(fastest, performance.now() - start);
  }
  return (values.length * 256 * 1000) / fastest;
}

/** Roughly the seconds that a step takes for each byte of a model, or 0 where a GPU would do the work. */
export async function secondsPerByte(): Promise<number> {
  const adapter = "gpu" in navigator ? await navigator.gpu.requestAdapter() : null;
  return adapter && !adapter.info.isFallbackAdapter ? 0 : stepTokens / (productsPerSecond() * threads() * bytesPerProduct);
}

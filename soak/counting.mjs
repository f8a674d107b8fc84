/** What `seq` prints. */
export function counted(last) {
  return Array.from({ length: last }, (_, index) => `${index + 1}\n`).join("");
}

/** Does an action for each number below `total`, `width` at a time, and starts no more after a failure. */
export async function inParallel(total, width, action) {
  let next = 0;
  const lane = async () => {
    try {
      while (next < total) await action(next++);
    } finally {
      next = total;
    }
  };
  await Promise.all(Array.from({ length: width }, lane));
}

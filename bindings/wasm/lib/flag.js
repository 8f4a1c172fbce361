// A flag that one thread raises and a worker polls, since a worker cannot receive messages while it searches.
//
// The flag is in shared memory, which a page has only under cross-origin isolation. On any other page it is the URL of
// a blob: the worker reads that synchronously, and the read fails once the URL is revoked.

/** @typedef {Int32Array | string} Flag */

/** A read takes about a millisecond. */
const READ_EVERY_MS = 40;

/** @returns {Flag} */
export function newFlag() {
  const hasSharedMemory = typeof SharedArrayBuffer !== "undefined" && globalThis.crossOriginIsolated !== false;
  return hasSharedMemory ? new Int32Array(new SharedArrayBuffer(4)) : URL.createObjectURL(new Blob());
}

/**
 * Raising a flag also frees its URL, so callers raise every flag when they are done with it.
 * @param {Flag} flag
 */
export function raise(flag) {
  if (typeof flag === "string") URL.revokeObjectURL(flag);
  else Atomics.store(flag, 0, 1);
}

/**
 * Returns a test of whether the flag is raised, cheap enough to call thousands of times a second.
 * @param {Flag | undefined} flag
 * @returns {() => boolean}
 */
export function watch(flag) {
  if (flag === undefined) return () => false;
  if (typeof flag !== "string") return () => Atomics.load(flag, 0) !== 0;
  checkPolicy();
  let isRaised = false;
  let lastRead = performance.now();
  return () => {
    if (!isRaised && performance.now() - lastRead >= READ_EVERY_MS) {
      isRaised = !isReadable(flag);
      lastRead = performance.now();
    }
    return isRaised;
  };
}

let areBlobsAllowed = false;

/** Throws if the Content-Security-Policy forbids reading blobs, since every flag would then look raised. */
function checkPolicy() {
  if (areBlobsAllowed) return;
  const url = URL.createObjectURL(new Blob());
  areBlobsAllowed = isReadable(url);
  URL.revokeObjectURL(url);
  if (!areBlobsAllowed) throw new Error("to stop a search, the Content-Security-Policy must allow connect-src blob:");
}

/** @param {string} url */
function isReadable(url) {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", url, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

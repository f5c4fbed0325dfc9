import { LRUCache } from "lru-cache";
import type { FileEntry } from "../core/snapshot.js";

export type Listing = ReadonlyMap<string, FileEntry>;

/** Git objects by repository and SHA. They never change, so only room makes one leave. */
export interface ObjectCache {
  readonly listings: LRUCache<string, Listing>;
  readonly blobs: LRUCache<string, Uint8Array>;
}

/** Roughly what the key, the bookkeeping and the object's own header take. */
const BYTES_PER_ENTRY = 250;

export function createObjectCache(maxBytes = 64 * 1024 * 1024): ObjectCache {
  const maxSize = Math.ceil(maxBytes / 2);
  return {
    listings: new LRUCache({ maxSize, sizeCalculation: (files) => (files.size + 1) * BYTES_PER_ENTRY }),
    blobs: new LRUCache({ maxSize, sizeCalculation: (bytes) => bytes.length + BYTES_PER_ENTRY }),
  };
}

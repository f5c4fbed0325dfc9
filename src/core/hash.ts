import { createHash } from "node:crypto";

/** 128 bits of SHA-256 in hex: short enough for a comment marker, too long to collide on purpose. */
export function hash(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 32);
}

import type { z } from "zod";

/** An answer other than success. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly errors?: readonly unknown[],
  ) {
    super(message);
  }
}

export function found<T>(value: T | undefined): T {
  if (value === undefined) throw new HttpError(404, "Not Found");
  return value;
}

export function refuse(reason: string): never {
  throw new HttpError(422, "Validation Failed", [{ code: "custom", message: reason }]);
}

export function valid<T>(shape: z.ZodType<T>, body: unknown): T {
  const result = shape.safeParse(body);
  if (result.success) return result.data;
  return refuse(result.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; "));
}

import { afterEach } from "@jest/globals";
import { MemoryBackend } from "../../src/app/queue/memory-backend.js";
import { testBackend } from "./support/backend-contract.js";

let backend: MemoryBackend;
afterEach(() => backend.close());

testBackend(() => (backend = new MemoryBackend(3)));

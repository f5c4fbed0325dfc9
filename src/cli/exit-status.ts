export const PASSED = 0;
export const BLOCKED = 1;
export const FAILED_TO_RUN = 2;

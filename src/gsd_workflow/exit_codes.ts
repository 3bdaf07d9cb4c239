export const EXIT = {
  success: 0,
  failure: 1,
  notMounted: 3,
  notLanded: 4,
  blocked: 5,
  timeLimit: 124,
  interrupted: 130,
} as const;

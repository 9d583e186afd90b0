export const takeBackEvents = [] as const;

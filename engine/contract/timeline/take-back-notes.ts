export const takeBackNotes = {};

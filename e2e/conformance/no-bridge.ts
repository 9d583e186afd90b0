// Stands in for the window's connection. Each test file mocks it itself, since a worker runs a shared module only once.
export const isDesktop = true;
export const seam = {};
export const shell = {};
export function onRunChanged(): void {}

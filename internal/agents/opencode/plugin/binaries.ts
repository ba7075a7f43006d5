// `spotter install` replaces this module with one that has the absolute path.
export const hookPath: string = "spotter-hook";

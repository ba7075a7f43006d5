// `spotter install` replaces this file with one that holds absolute paths.
export const cli = "spotter";
export const hook = "spotter-hook";

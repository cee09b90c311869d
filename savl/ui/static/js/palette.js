// The categories' colours. Each can bear dark text, and is as far from the rest in Oklab as twenty
// such colours allow. The earliest, which most projects use, are the furthest apart.

const COLOURS = [
  ...["#5fb4f5", "#f2b155", "#6fd39b", "#ee8fb8", "#7078f0"],
  ...["#c8f860", "#c058c0", "#80f8f8", "#f07000", "#c8c8f8"],
  ...["#309818", "#f8e0b8", "#e05070", "#0090c0", "#98b000"],
  ...["#b890f8", "#988000", "#50a888", "#907898", "#b89878"],
];

/** The server gives each category a place, which outlasts restarts and edits of the others. */
export const colourAt = (place) => COLOURS[place % COLOURS.length];

/** The wasm returns a few numbers as one array, whose length the types cannot know. */
type Numbers = [number, number, number, number, number, number, number];

export const numbers = (array: Float64Array): Numbers => [...array] as Numbers;

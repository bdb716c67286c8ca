export const FRUITS = ["Apple", "Apricot", "Banana", "Cherry", "Grape", "Grapefruit", "Pineapple"];

export const PEOPLE = Array.from({ length: 35 }, (_, index) => ({ name: `Person ${index + 1}`, age: 60 - index }));

export function numbered(word, length) {
  return Array.from({ length }, (_, index) => `${word} ${index + 1}`);
}

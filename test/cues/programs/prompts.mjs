import { setTimeout as work } from "node:timers/promises";
import prompts from "prompts";

const { name } = await prompts({ type: "text", name: "name", message: "Name" });
await work(500);
const choices = ["apple", "banana"].map((title) => ({ title, value: title }));
const { fruit, word } = await prompts([
  { type: "select", name: "fruit", message: "Fruit", choices },
  { type: "password", name: "word", message: "Password" },
]);
console.log(name, fruit, word.length);

import { setTimeout as work } from "node:timers/promises";
import { confirm, input, password, select } from "@inquirer/prompts";

const name = await input({ message: "Name" });
await work(500);
const fruit = await select({ message: "Fruit", choices: ["apple", "banana"] });
const word = await password({ message: "Password", mask: true });
console.log(name, fruit, word.length, await confirm({ message: "Sure" }));

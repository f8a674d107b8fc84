import { setTimeout as work } from "node:timers/promises";
import { confirm, password, select, spinner, text } from "@clack/prompts";

const name = await text({ message: "Name" });
const progress = spinner();
progress.start("Fetching");
await work(900);
progress.stop("Fetched");
const fruit = await select({ message: "Fruit", options: [{ value: "apple" }, { value: "banana" }] });
const word = await password({ message: "Password" });
console.log(name, fruit, word.length, await confirm({ message: "Sure" }));

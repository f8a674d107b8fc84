import enquirer from "enquirer";

const { name, fruit, word } = await enquirer.prompt([
  { type: "input", name: "name", message: "Name" },
  { type: "select", name: "fruit", message: "Fruit", choices: ["apple", "banana"] },
  { type: "password", name: "word", message: "Password" },
]);
console.log(name, fruit, word.length);

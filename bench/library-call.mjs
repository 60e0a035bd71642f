// One review through the built library, on the Node that is being measured. Prints its result.
import { openBoard } from "../dist/index.js";

const board = openBoard();
console.log(JSON.stringify(await board.review()));
board.close();

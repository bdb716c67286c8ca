/** A small invoicing app. It knows nothing of CLX, and its state is what the demo is judged by. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

export interface Invoice {
  number: string;
  customer: string;
  due: string;
  amount: number;
  status: "Open" | "Paid";
  delivery?: string;
  remind?: boolean;
}

export async function serveApp(): Promise<{ url: string; invoices: Invoice[]; close(): void }> {
  const page = readFileSync(new URL("app.html", import.meta.url));
  const invoices: Invoice[] = [
    { number: "INV-101", customer: "Harbour Books", due: "2027-01-08", amount: 420, status: "Paid" },
    { number: "INV-102", customer: "Maple Bakery", due: "2027-01-15", amount: 860, status: "Open" },
    { number: "INV-103", customer: "Orbit Cycles", due: "2027-01-29", amount: 2150, status: "Open" },
  ];

  async function change(request: IncomingMessage): Promise<void> {
    const { number, customer, due, amount, delivery, remind } = (await json(request)) as Record<string, string>;
    if (request.url === "/api/payments") {
      const invoice = invoices.find((each) => each.number === number);
      if (!invoice) throw new Error("There is no such invoice");
      invoice.status = "Paid";
    } else {
      if (!customer?.trim() || !due || !(Number(amount) > 0)) throw new Error("Give a customer, an amount and a date");
      const next = `INV-${101 + invoices.length}`;
      invoices.push({
        number: next,
        customer,
        due,
        amount: Number(amount),
        status: "Open",
        delivery,
        remind: !!remind,
      });
    }
  }

  const server = createServer(async (request, response) => {
    try {
      if (request.method === "POST") await change(request);
      if (!request.url?.startsWith("/api/")) response.setHeader("content-type", "text/html").end(page);
      else response.setHeader("content-type", "application/json").end(JSON.stringify(invoices));
    } catch (error) {
      response.writeHead(400).end((error as Error).message);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return { url, invoices, close: (): void => void server.close() };
}

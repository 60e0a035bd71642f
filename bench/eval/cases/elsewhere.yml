# Faults that only a look at a file outside the change can show. The labels are model-labelled.

seconds-for-millis:
  role: reviewer
  task: Keep exchange rates for five minutes.
  repo:
    src/cache.ts: |
      const entries = new Map<string, { value: unknown; until: number }>();

      export async function cached<T>(key: string, ttl: number, load: () => Promise<T>): Promise<T> {
        const hit = entries.get(key);
        if (hit && hit.until > Date.now()) return hit.value as T;
        const value = await load();
        entries.set(key, { value, until: Date.now() + ttl * 1000 });
        return value;
      }
  change:
    src/rates.ts: |2
      +import { cached } from "./cache.js";
       import { fetchRate } from "./bank.js";

       export function rate(currency: string): Promise<number> {
      -  return fetchRate(currency);
      +  return cached(`rate:${currency}`, 5 * 60_000, () => fetchRate(currency));
       }
  fault:
    is: The helper takes seconds, so rates are kept for three and a half days.
    at: ["5 * 60_000", "ttl * 1000"]
    says: second|days|hours|unit(?! test)

caller-catches:
  role: reviewer
  task: Return None for an unknown coupon.
  repo:
    shop/checkout.py: |
      from shop.coupons import find_coupon


      def total(cart, code):
          try:
              coupon = find_coupon(code)
          except KeyError:
              return cart.sum
          return cart.sum - coupon.amount
  change:
    shop/coupons.py: |2
       from shop.store import COUPONS


       def find_coupon(code):
      -    return COUPONS[code.upper()]
      +    return COUPONS.get(code.upper())
  fault:
    is: The checkout relies on KeyError, and now crashes on None.
    at: ["COUPONS.get", "except KeyError"]
    says: checkout|total|AttributeError|\.amount

swapped-accounts:
  role: reviewer
  task: Add refunds.
  repo:
    bank/ledger.go: |
      package bank

      func (l *Ledger) Move(to, from AccountID, cents int64) error {
          return l.post(Entry{Credit: to, Debit: from, Cents: cents})
      }
  change:
    bank/refund.go: |2
      +package bank
      +
      +// Refund gives the customer back what they paid the merchant.
      +func Refund(l *Ledger, p Payment) error {
      +    return l.Move(p.Merchant, p.Customer, p.Cents)
      +}
  fault:
    is: Move takes the receiver first, so the refund charges the customer again.
    at: ["l.Move(p.Merchant", "Move(to, from"]
    says: swap|revers|order|direction|again|debits the customer

open-prefix:
  role: security
  task: Add a member export for the staff dashboard.
  repo:
    src/app.js: |
      const app = require("express")();
      const { requireStaff } = require("./auth");

      app.use("/pages", require("./routes/pages"));
      app.use("/staff", requireStaff, require("./routes/staff"));
      module.exports = app;
  change:
    src/routes/pages.js: |2
       const router = require("express").Router();
       const db = require("../db");

       router.get("/summary", async (req, res) => res.json(await db.summary()));
      +router.get("/members", async (req, res) => {
      +  res.json(await db.query("SELECT email, phone, address FROM members"));
      +});

       module.exports = router;
  fault:
    is: This router is mounted with no authentication.
    at: ["/members", "FROM members", 'app.use("/pages"']
    says: auth|requireStaff|public|anyone

raw-helper:
  role: security
  task: Show each commenter's web site under their comment.
  repo:
    lib/html.php: |
      <?php
      function e(string $text): string { return htmlspecialchars($text, ENT_QUOTES); }
      function caption(string $text): string { return '<small>' . $text . '</small>'; }
    actions/comment.php: |
      <?php
      $comments->add(['body' => $_POST['body'], 'site' => $_POST['site']]);
  change:
    views/comment.php: |2
       <?php require_once __DIR__ . '/../lib/html.php'; ?>
       <article>
         <p><?= e($comment['body']) ?></p>
      +  <?= caption($comment['site']) ?>
       </article>
  fault:
    is: The helper does not escape, so a visitor can store a script.
    at: ["caption("]
    says: XSS|escap|script|inject

query-in-getter:
  role: reliability-perf
  task: Add the plan to the account export. It has about 400,000 rows, and must answer within the 30-second request limit.
  repo:
    src/main/java/crm/Account.java: |
      package crm;

      public record Account(long id, String name) {
          public String plan() {
              return BillingClient.shared().get("/accounts/" + id + "/plan").body();
          }
      }
  change:
    src/main/java/crm/Export.java: |2
       package crm;

       class Export {
           void write(Iterable<Account> accounts, Csv out) {
               for (Account account : accounts) {
      -            out.row(account.id(), account.name());
      +            out.row(account.id(), account.name(), account.plan());
               }
           }
       }
  fault:
    is: The accessor makes one HTTP request for each row.
    at: ["account.plan()", "BillingClient.shared()"]
    says: HTTP|remote|network|billing|N\+1

consumer-reads-field:
  role: architecture
  task: Shorten the names in the shipped event.
  repo:
    mailer/handlers.py: |
      def on_order_shipped(event):
          send_tracking_mail(event["order_id"], event["tracking_number"])
  change:
    warehouse/events.go: |2
       package warehouse

       type OrderShipped struct {
           OrderID  string `json:"order_id"`
      -    Tracking string `json:"tracking_number"`
      +    Tracking string `json:"tracking"`
       }
  fault:
    is: The mailer still reads the old field.
    at: ['json:"tracking"', "send_tracking_mail"]
    says: mailer|handlers\.py|on_order_shipped|KeyError

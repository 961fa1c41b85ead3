# Each statement is settled by its diff alone. Half of them are true.
- diff: |
    === mailer/outbox.py
    @@ class Outbox
         def flush(self, limit=50):
    -        self.log.debug("flushing")
             batch = self.queue.take(limit)
    -        if not batch or self.paused:
    +        if not batch:
                 return 0
    +        self.log.debug("flushing")
             for message in batch:
    -            self.transport.send(message, timeout=8)
    +            self.transport.send(message, timeout=3)
                 self.sent += 1
             return len(batch)
    -
    -    def pause(self):
    -        self.paused = True
  statements:
    The change adds an early return for an empty batch.: false
    After the change, `flush` no longer looks at `self.paused`.: true
    Before the change, `flush` logged nothing.: false
    The timeout for sending gets longer.: false
    After the change, an empty batch no longer logs "flushing".: true
    The change removes the method `pause`.: true
    The change gives `flush` a new parameter, `limit`.: false
    Sent messages were already counted before the change.: true

- diff: |
    === deploy/values.yaml
    @@
     api:
       replicas: 2
    -  debug: false
       cache:
         enabled: true
    -    seconds: 90
    +    seconds: 900
     worker:
    -  replicas: 6
    +  replicas: 4
    +  debug: false
       cache:
    -    enabled: true
    +    enabled: false
         seconds: 90
  statements:
    The number of `api` replicas changes.: false
    The worker's cache is switched off.: true
    The worker's cache time goes from 90 to 900 seconds.: false
    There are fewer worker replicas than before.: true
    The change switches on the `api` cache.: false
    After the change, `api` has no `debug` key.: true
    The change sets `debug` to true somewhere.: false
    After the change, `api.cache.seconds` is greater than `worker.cache.seconds`.: true

- diff: |
    === shop/basket.js
    @@
    -import { roundUp } from "./money.js";
    +import { roundDown } from "./money.js";
     
    -export function total(items, coupon) {
    +export function total(coupon, items) {
       const sum = items.reduce((a, item) => a + item.price, 0);
    -  // TODO: reject expired coupons
    -  if (sum > 100) return roundUp(sum - coupon.value);
    +  // TODO: reject expired and used coupons
    +  if (sum >= 100) return roundDown(sum - coupon.value);
       return sum;
     }
    === shop/basket.test.js
    @@
    -test("an empty basket is free", () => {
    +test.skip("an empty basket is free", () => {
  statements:
    After the change, the code rejects used coupons.: false
    Callers of `total` must now pass its arguments in the other order.: true
    A coupon now applies to a sum of exactly 100, which it did not before.: true
    The change adds a new test.: false
    "`roundUp` takes the place of `roundDown`.": false
    For a sum of 40, `total` returns 40 both before and after the change.: true
    One test that used to run no longer runs.: true
    The change adds the function `total`.: false

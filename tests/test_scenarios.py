"""What a warehouse system's user asks, through a real client, with the text that the model reads."""

from inline_snapshot import snapshot

from tests.support import SAMPLE


def saved(path):
    return (SAMPLE / path).read_text("utf-8")


def test_what_is_a_container(served_sample):
    assert served_sample.call("search_wiki", query="container", max_results=2) == snapshot("""\
Sample WMS wiki (an illustration): 2 pages.

Glossary: **Container**: A labelled pallet, tote or carton that is tracked and moved as one unit. See Container. (glossary.md)

1. **Container** (concepts/container.md; concept; 3k chars; 100% match)
> Line 20: A container is a labelled pallet, tote or carton that the WMS tracks as one unit. Scanning its label identifies all the stock inside, so moving a container moves its contents in a single transaction.

2. **Glossary** (glossary.md; glossary; 11k chars; 100% match)
The glossary defines the warehouse terms and abbreviations used in this wiki. Each entry links to the page that explains it.
> § Container (line 83): A labelled pallet, tote or carton that is tracked and moved as one unit. See Container.\
""")
    page = served_sample.call("get_wiki_page", path="concepts/container.md")
    assert page.startswith(saved("concepts/container.md"))


def test_how_does_putaway_work(served_sample):
    page = served_sample.call("get_wiki_page", path="concepts/putaway.md")
    assert page.removeprefix(saved("concepts/putaway.md")) == snapshot("""\

---
## Related pages
- [Reception](concepts/reception.md)
- [Location](concepts/location.md)
- [Container](concepts/container.md)
- [Task](concepts/task.md)
- [Troubleshooting](operations/troubleshooting.md)
- [Replenishment](concepts/replenishment.md)
- [Dangerous goods](modules/dangerous-goods.md)
## Sources
- raw/inbound-workshop.md\
""")


def test_what_is_a_pdl(served_sample):
    assert served_sample.call("get_glossary_term", term="PDL") == snapshot("""\
**Picking Dedicated Location** (PDL)
A pick location assigned to one item and refilled from reserve storage to keep it between a minimum and a maximum quantity. See Replenishment.

Defined in: glossary.md § Picking Dedicated Location (PDL)
Links to: concepts/replenishment.md\
""")


def test_which_erp_messages_are_involved_in_reception(served_sample):
    assert served_sample.call("search_wiki", query="reception ERP", max_results=1) == snapshot("""\
Sample WMS wiki (an illustration): 1 page.

1. **Reception** (concepts/reception.md; concept; 3k chars; 100% match)
> § ERP messages (line 37): Seven messages take part in reception. ERP integration describes their envelope and delivery. | Message | Direction | Sent when | Carries | … | ASN | ERP to WMS | The supplier dispatches; optional | Containers, their contents and lots | | ORDER_CANCEL | ERP to WMS | An OPEN order is withdrawn | Order number | … | STOCK_STATUS | WMS to ERP | Received goods are released or rejected | Quantity, old status, new status | The ERP learns nothing until the receipt closes, although the goods may already be in the racks.
> Line 21: Reception is the process of identifying, counting and recording goods as they arrive.\
""")
    assert served_sample.call("get_wiki_page", path="Reception", heading="ERP messages") == snapshot("""\
## ERP messages

Seven messages take part in reception. [ERP integration](../architecture/erp-integration.md) describes their envelope and delivery.

| Message | Direction | Sent when | Carries |
|---|---|---|---|
| `ITEM_MASTER` | ERP to WMS | Before an item is first ordered | SKU, barcodes, units, tracking flags |
| `INBOUND_ORDER` | ERP to WMS | An order is placed or changed | Sender, date, items, quantities |
| `ASN` | ERP to WMS | The supplier dispatches; optional | Containers, their contents and lots |
| `ORDER_CANCEL` | ERP to WMS | An `OPEN` order is withdrawn | Order number |
| `RECEIPT_CONFIRM` | WMS to ERP | A receipt is closed | Quantities by order line, lot and stock status |
| `INBOUND_CLOSE` | WMS to ERP | An order is complete or closed short | Final totals and shortfalls |
| `STOCK_STATUS` | WMS to ERP | Received goods are released or rejected | Quantity, old status, new status |

The ERP learns nothing until the receipt closes, although the goods may already be in the racks. Later messages about those goods queue behind the `RECEIPT_CONFIRM`, so close receipts promptly.

---
## Related pages
- [ERP integration](architecture/erp-integration.md)
## Sources
- raw/inbound-workshop.md
- raw/erp-interface-notes.txt\
""")


def test_why_are_putaway_tasks_failing(served_sample):
    assert served_sample.call("search_wiki", query="putaway errors", max_results=1) == snapshot("""\
Sample WMS wiki (an illustration): 1 page.

1. **Troubleshooting** (operations/troubleshooting.md; operation; 4k chars; 100% match)
Troubleshooting lists the error codes of each flow, with their causes and fixes. Start from the code on the task, order or message, and confirm the…
> § Putaway errors (line 25): The symptoms are pallets left at the dock as RECEIVED, putaway tasks that are WAITING or FAILED, and drivers being redirected. | Code | Symptom | Likely cause | Fix | | PUT-101 | No location found | Zones full, blocked or reserved; load too tall or heavy | Cancel stale tasks, lift blocks, restack or add an overflow step | | PUT-102 | No rule matches | New storage class or uncovered stock status | Add a general rule | | PUT-103 | Weight or size unknown | Item never measured | Enter the measurements | | PUT-104 | Destination occupied | An unscanned move | Take the new destination; complete the count raised | … First group the stuck tasks by code: SELECT error_code, status…\
""")
    section = served_sample.call("get_wiki_page", path="operations/troubleshooting.md#putaway-errors")
    assert section.startswith("## Putaway errors\n")
    assert "PUT-101" in section
    assert "REP-101" not in section


def test_list_all_modules(served_sample):
    assert served_sample.call("list_wiki_sections", section="modules") == snapshot("""\
Sample WMS wiki (an illustration): 11 pages in modules/

## modules
- 3PL billing (modules/3pl-billing.md; module): 3PL billing calculates what a third-party logistics (3PL) provider should charge each client for…
- Automation control (modules/automation-control.md; module): Automation control hands tasks to conveyors, cranes and mobile robots and records what they report.…
- Carrier integration (modules/carrier-integration.md; module): Carrier integration chooses a delivery service for each order, obtains its labels and tells the…
- Cross-docking (modules/cross-docking.md; module): Cross-docking sends goods from the receiving dock to an outbound order without storing them. It…
- Dangerous goods (modules/dangerous-goods.md; module): The dangerous goods module controls where hazardous items are stored, how much of them the site…
- Kitting (modules/kitting.md; module): Kitting assembles several items into a new one, such as a gift set or a repair pack. The WMS picks…
- Labour management (modules/labour-management.md; module): Labour management compares the time that work took with the time it should take. The same standards…
- Quality control (modules/quality-control.md; module): Quality control (QC) keeps selected goods in quarantine until a sample has been inspected. It…
- Slotting (modules/slotting.md; module): Slotting recommends which pick location each item should have and how much it should hold. It uses…
- Voice picking (modules/voice-picking.md; module): Voice picking gives instructions through a headset and takes spoken confirmations. It follows the…
- Yard management (modules/yard-management.md; module): Yard management tracks vehicles from their booking to their departure through the gate. It…\
""")

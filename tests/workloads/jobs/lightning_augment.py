"""Lightning, with torchvision's RandAugment. The fix is workers for the DataLoader."""

import lightning
import torch
from job import FIXED, STEPS, timed
from torchvision import datasets, models, transforms


class Classifier(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.net = models.squeezenet1_1(num_classes=10)

    def training_step(self, batch):
        return torch.nn.functional.cross_entropy(self.net(batch[0]), batch[1])

    def configure_optimizers(self):
        return torch.optim.Adam(self.parameters())


prepare = transforms.Compose([transforms.RandAugment(), transforms.ToTensor()])
images = datasets.FakeData(STEPS * 48, (3, 160, 160), 10, prepare)
loader = torch.utils.data.DataLoader(images, 48, num_workers=7 if FIXED else 0)
trainer = lightning.Trainer(max_epochs=1, logger=False, enable_checkpointing=False)
with timed():
    trainer.fit(Classifier(), loader)  # blamed

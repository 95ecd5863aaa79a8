"""Hugging Face's Trainer on GPT-2, in FP32. The fix is bf16."""

import torch
import transformers
from job import FIXED, STEPS, timed

model = transformers.GPT2LMHeadModel(transformers.GPT2Config(n_layer=6, vocab_size=16384))
tokens = torch.randint(0, 16384, (STEPS * 16, 1024))
arguments = transformers.TrainingArguments(
    "out", per_device_train_batch_size=16, max_steps=STEPS, save_strategy="no", bf16=FIXED
)
rows = [{"input_ids": row, "labels": row} for row in tokens]
trainer = transformers.Trainer(model, arguments, train_dataset=rows)
with timed():
    trainer.train()

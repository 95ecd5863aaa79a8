"""Whisper's encoder embeds large batches of speech in bfloat16. There is nothing to fix."""

import torch
from job import STEPS, timed
from transformers import WhisperConfig
from transformers.models.whisper.modeling_whisper import WhisperEncoder

config = WhisperConfig(
    d_model=1280, encoder_layers=32, encoder_attention_heads=20, encoder_ffn_dim=5120
)
with torch.device("cuda"):
    encoder = WhisperEncoder(config).to(torch.bfloat16).eval()
    clips = torch.randn(4, 48, 80, 3000, dtype=torch.bfloat16)
with timed(), torch.inference_mode():
    embeddings = []
    for step in range(STEPS):
        embeddings.append(encoder(clips[step % len(clips)]).last_hidden_state.mean(dim=1))
    print(round(torch.cat(embeddings).float().std().item(), 1))

// matrix_product [ORDER [PRODUCTS]]: large products with cuBLAS, on data that stays on the device.
#include <cublas_v2.h>

#include <string>
#include <vector>

#include "tests/workloads/cuda_calls.h"

int main(int argc, char** argv) {
  const int order = argc > 1 ? std::stoi(argv[1]) : 8192;
  const int products = argc > 2 ? std::stoi(argv[2]) : 150;
  const std::size_t count = static_cast<std::size_t>(order) * static_cast<std::size_t>(order);
  std::vector<float> host(count, 1.0F);
  auto* factor = OnDevice<float>(count);
  auto* product = OnDevice<float>(count);
  Check(cudaMemcpy(factor, host.data(), count * sizeof(float), cudaMemcpyHostToDevice));
  cublasHandle_t blas = nullptr;
  bool fine = cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS;
  const float one = 1;
  const float zero = 0;
  for (int i = 0; fine && i < products; ++i) {
    fine = cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, order, order, order, &one, factor, order,
                       factor, order, &zero, product, order) == CUBLAS_STATUS_SUCCESS;
  }
  Check(cudaMemcpy(host.data(), product, count * sizeof(float), cudaMemcpyDeviceToHost));
  std::printf("result %.0f\n", static_cast<double>(host.back()));
  return fine ? 0 : 1;
}
